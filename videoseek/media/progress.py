"""A sign of life that tells slow work, such as reading 50 GB, from a stall."""

import threading

packet_read = threading.Event()
