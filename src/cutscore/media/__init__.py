"""Files to upright SDR frames and audio samples, and back. The only package that imports PyAV."""
