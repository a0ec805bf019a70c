"""Updates the feeds listed in a file with the `reader` library: reader_library.py URLS DB"""

import sys
from pathlib import Path

from reader import make_reader

with make_reader(sys.argv[2]) as reader:
    for url in Path(sys.argv[1]).read_text().split():
        reader.add_feed(url, exist_ok=True)
    reader.update_feeds(workers=4, scheduled=False)
