"""What a game is: the contract that it meets, and all that is written once on top of it."""
