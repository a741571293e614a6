"""Pictures of play, and the sheet that they and the charts are drawn on with Pillow."""
