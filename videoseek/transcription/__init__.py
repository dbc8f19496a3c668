"""Words for a video that has sound and no subtitles, and the sound behind a citation of them."""
