#pragma OPENCL EXTENSION cl_khr_fp64 : enable

double normal(double d) {
	double k = 1 / (1 + 0.2316419 * fabs(d));
	double tail = 0.3989422804014327 * exp(-d * d / 2) *
		k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
	return d > 0 ? 1 - tail : tail;
}

kernel void blackscholes(global double *restrict call, global const double *restrict spot,
		global const double *restrict strike, global const double *restrict years, double rate, double volatility) {
	int i = get_global_id(0);
	double s = spot[i], k = strike[i], t = years[i], spread = volatility * sqrt(t);
	double d = (log(s / k) + (rate + volatility * volatility / 2) * t) / spread;
	call[i] = s * normal(d) - k * exp(-rate * t) * normal(d - spread);
}
