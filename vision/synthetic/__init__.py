"""Draws boards, checkers, dice and hands, for training and for the simulator."""
