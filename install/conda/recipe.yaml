# Repacks a wheel of scripts/release.sh, for any target, on Linux or macOS:
#
#   EIGENBOOK_WHEEL=$PWD/dist/eigenbook-1.0.0-py3-none-win_amd64.whl \
#     rattler-build build --recipe install/conda --target-platform win-64 --output-dir dist/conda
context:
  wheel: ${{ env.get("EIGENBOOK_WHEEL") }}
  version: ${{ (wheel | split("/") | last | split("-"))[1] }}

package:
  name: eigenbook
  version: ${{ version }}

source:
  path: ${{ wheel }}
  file_name: eigenbook.whl

build:
  script:
    interpreter: bash
    content:
      - unzip -q eigenbook.whl
      - mv eigenbook-*.data/data/share "$PREFIX"
      - mv eigenbook-*.dist-info/licenses .
      - if: win
        then:
          - mkdir "$PREFIX/Scripts"
          - cp "$PREFIX/share/jupyter/kernels/eigenbook/eigenbook.exe" "$PREFIX/Scripts"
        else:
          - mkdir "$PREFIX/bin"
          - ln -s ../share/jupyter/kernels/eigenbook/eigenbook "$PREFIX/bin"
  dynamic_linking:
    binary_relocation: false

about:
  summary: A Go kernel for Jupyter, with dimensionality reduction built in and a course that runs on it
  license: BSD-3-Clause
  license_file: licenses/
