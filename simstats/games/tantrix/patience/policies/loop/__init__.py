"""The policies of loop patience that play by the winning layouts."""
