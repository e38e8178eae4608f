kernel void move(global float *restrict particles, float dt) {
	int i = get_global_id(0);
	float3 position = vload3(2 * i, particles), velocity = vload3(2 * i + 1, particles);
	velocity.z -= 9.8f * dt;
	position += velocity * dt;
	vstore3(position, 2 * i, particles);
	vstore3(position < 0 || position > 1 ? -velocity : velocity, 2 * i + 1, particles);
}
