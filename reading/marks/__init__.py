"""What a page shows besides words: barcodes, tick boxes and ruled lines."""
