kernel void edits(global int *restrict distances, global const uchar *restrict words, global const uchar *restrict query) {
	int word = get_global_id(0), row[17];
	for (int j = 0; j < 17; j++)
		row[j] = j;
	for (int i = 0; i < 16; i++) {
		int letter = words[16 * word + i], diagonal = row[0];
		row[0] = i + 1;
		for (int j = 0; j < 16; j++) {
			int above = row[j + 1];
			row[j + 1] = min(min(above, row[j]) + 1, diagonal + (letter != query[j]));
			diagonal = above;
		}
	}
	distances[word] = row[16];
}
