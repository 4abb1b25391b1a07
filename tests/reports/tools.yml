# A browser, the libraries that it loads, and a checker of workflows.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - actionlint=1.7.12
  - alsa-lib=1.2.16.1
  - firefox=157.0
  - geckodriver=0.37.1
  - gtk3=3.24.52
