"""Record an explorer's frames, so that a page can display them without Python."""
