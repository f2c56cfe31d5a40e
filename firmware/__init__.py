"""MicroPython for the display's Pico. Only main.py goes onto it; this file lets the wheel carry that."""
