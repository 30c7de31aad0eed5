"""Find researchers' homepages in a department's site or a web crawl, following Wang and Oyama (2006).

`homepages` reduces each page to a sketch and classifies the sketches of a site together. `archives` applies it to WARC
files and `department` to a live site. `calibration` measures it on labelled pages.
"""
