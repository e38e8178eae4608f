kernel void search(global int *restrict places, global const uint *restrict keys, global const uint *restrict table, int n) {
	int i = get_global_id(0), low = 0, high = n;
	uint key = keys[i];
	while (low < high) {
		int middle = (uint)(low + high) >> 1;
		if (table[middle] < key)
			low = middle + 1;
		else
			high = middle;
	}
	places[i] = low < n && table[low] == key ? low : -1;
}
