"""Results as people read them: terminal text, Markdown, HTML, LaTeX, PDF and pictures.

Import the module that you need. This one loads nothing, so that the command line starts quickly.
"""
