fn main() -> std::process::ExitCode {
    planfit::main()
}
