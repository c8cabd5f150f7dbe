site_name: killick
site_description: Fast, repeatable topic models by anchor words
site_dir: build/site
use_directory_urls: false  # So that the built pages also open from disk.
strict: true

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Getting started: index.md
  - concepts.md
  - Walkthroughs:
      - Sort a spreadsheet into themes: tickets.md
      - Compare speeches by year and party: speeches.md
  - Guides:
      - guides/cleaning.md
      - guides/words.md
      - guides/topics.md
      - guides/levels.md
      - guides/meaning.md
      - guides/label.md
      - guides/compare.md
      - guides/regress.md
      - guides/wording.md
      - guides/report.md
      - guides/notebooks.md
      - guides/cells.md
      - guides/update.md
      - guides/scale.md
      - guides/other-tools.md
  - Reference:
      - reference/command.md
      - reference/python.md
      - reference/cpp.md
      - reference/inputs.md
      - reference/formats.md
      - reference/platforms.md
  - method.md
  - benchmark.md
  - development.md

theme:
  name: readthedocs
  highlightjs: false  # It would be fetched from another site, so Pygments colours the code.

extra_css: [style.css]

markdown_extensions:
  - mkdocs-click
  - pymdownx.highlight:
      noclasses: true
  - pymdownx.superfences
  - toc:
      permalink: true

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            docstring_options:
              warn_unknown_params: false  # Spark ML's classes take their parameters as **kwargs.
            docstring_section_style: list
            filters: ["!^_"]
            heading_level: 3
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            show_bases: false
            show_root_heading: true
            show_source: false
