"""Games with the 14 tiles of Tantrix Solitaire."""
