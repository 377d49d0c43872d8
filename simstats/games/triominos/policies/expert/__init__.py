"""The policy `expert`: a learnt evaluation of moves, with rollouts on request."""
