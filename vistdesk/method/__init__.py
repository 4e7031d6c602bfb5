"""How a story is made: see, plan, write and bridge, as in SCO-VIST and Stretch-VST."""
