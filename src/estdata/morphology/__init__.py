"""Estonian word forms, by Vabamorf. Only `vabamorf` imports estnltk, which takes seconds."""
