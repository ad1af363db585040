"""The parts of bench/race. Only arrays.py and peers.py, which run in the peers' environments, import other packages."""
