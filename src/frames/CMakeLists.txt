# Snapshots, turntables and animations, for the command line and the viewer.
