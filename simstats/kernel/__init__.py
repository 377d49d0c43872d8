"""What every compiled game is built from: compiling, records, bit sets, random streams."""
