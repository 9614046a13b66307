# For conda and Binder. tests/test_project.py holds these to the list in pyproject.toml.
name: sampling-lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14 # the newest on Binder and conda-forge; Binder reads only this exact form of pin
  - anywidget>=0.11
  - beautifulsoup4>=4.12
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.4
  - latex2mathml>=3.77
  - matplotlib-base>=3.11
  - mistune>=3.1
  - nbconvert>=7.16
  - nbformat>=5.10
  - numpy>=2.3
  - pandas>=2.3
  - pygments<3 # IPython 9.19 garbles the source lines of a traceback with Pygments 3.0
  - pyyaml>=6
  - scipy>=1.15
  - seaborn>=0.13.2
  - tqdm>=4.66
  - pip
  - pip:
      - python-calamine>=0.12 # conda-forge has no build for 3.14
      - -e .
