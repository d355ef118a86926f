"""The functions that `import ordrum` offers."""
