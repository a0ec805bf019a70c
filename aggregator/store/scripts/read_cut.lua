return read_cut()
