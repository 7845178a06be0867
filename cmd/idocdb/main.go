// Command idocdb loads business documents into typed PostgreSQL tables, and writes them back out.
package main

import "example.com/idocdb/cmd"

func main() { cmd.Main(cmd.Options{}) }
