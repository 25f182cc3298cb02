"""The sampled instruments: fetching their SoundFont, reading it, and cutting from it what some notes need."""
