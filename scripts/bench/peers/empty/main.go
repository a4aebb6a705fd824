// Command empty does nothing. Its time is that of starting any Go program.
package main

func main() {}
