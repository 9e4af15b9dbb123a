"""Optical character recognition. Importing any of it loads ONNX Runtime and OpenCV."""
