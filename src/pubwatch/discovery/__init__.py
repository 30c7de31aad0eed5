"""From a department's address or a web crawl to the researchers' homepages, after Wang and Oyama (2006).

Each page becomes a sketch (`sketching`), and the sketches of whole sites become candidates (`stages`).
`archives` does so for WARC files, `department` for a live site, and `calibration` measures it.
"""
