package abi

const stubSize = 16
