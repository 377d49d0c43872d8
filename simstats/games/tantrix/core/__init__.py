"""What every Tantrix game shares: the tiles, the board, their notation and their pictures."""
