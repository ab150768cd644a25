"""What every command stands on: errors, words, processes, folders and the stored runs."""
