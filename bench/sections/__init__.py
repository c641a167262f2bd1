"""The parts of the speed benchmark. Each is a function of a Setup that fills in a Report."""
