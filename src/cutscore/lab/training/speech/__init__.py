"""Training the voice activity network on mixtures of clean speech with other sounds."""
