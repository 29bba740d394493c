"""Settings for all tests."""

import signal

# A shell starts a background job with SIGINT ignored, and the tests of Ctrl-C and their children need it.
signal.signal(signal.SIGINT, signal.default_int_handler)
