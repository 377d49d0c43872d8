"""Line patience and loop patience."""
