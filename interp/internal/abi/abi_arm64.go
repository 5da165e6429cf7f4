package abi

const stubSize = 32
