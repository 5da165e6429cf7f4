# What the tests need besides Go and Debian's packages. scripts/test.sh builds
# this environment, and builds it again whenever this file changes.
channels:
  - conda-forge
dependencies:
  - python=3.12
  # Jupyter's clients
  - anywidget
  - ipywidgets
  - jupyter_client
  - jupyter_console
  - jupyter_kernel_test
  - jupyterhub
  - jupyterlab
  - nbclient
  - nbconvert-core
  - papermill
  - pexpect
  - playwright-python
  # The libraries that results are compared with
  - matplotlib-base
  - pandas
  - openpyxl
  - pyarrow
  - scikit-learn
  - umap-learn
  # Packaging, and setting up JupyterLab
  - rattler-build
  - uv
  # The linter
  - golangci-lint=2
