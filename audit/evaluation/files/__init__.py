"""The files that an evaluation reads: questions, and the videos and subtitles they name."""
