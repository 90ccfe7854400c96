pub(crate) fn build(c: &mut crate::Choices<'_, '_>, config: &crate::Config, e: &str) -> lanefuzz_mir::Function {
    crate::portable::to_generic(&crate::portable::build(c, config, e), config.target).functions.pop().unwrap()
}
