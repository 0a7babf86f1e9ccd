"""Five rankings: Popova, The Study of Factors Related with Single-Document Keyword Extraction.

They share their candidates, and differ only in how they order them.
"""
