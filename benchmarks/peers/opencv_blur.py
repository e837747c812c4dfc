"""OpenCV's Gaussian blur of an 8-bit RGBA picture: WIDTH HEIGHT SIGMA TIMES. Prints its CPU and wall seconds."""

import sys
import time

import cv2
import numpy as np

width, height, sigma, times = map(int, sys.argv[1:])
picture = np.random.default_rng(0).integers(0, 256, (height, width, 4), np.uint8)
result = cv2.GaussianBlur(picture, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE)
cpu, wall = time.process_time(), time.perf_counter()
for _ in range(times):
    cv2.GaussianBlur(picture, (0, 0), sigma, result, borderType=cv2.BORDER_REPLICATE)
print(time.process_time() - cpu, time.perf_counter() - wall)
