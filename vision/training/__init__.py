"""Makes the networks in vision/models. The only code that imports torch."""
