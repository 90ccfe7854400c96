//! One page that needs no other file, no script and no network.

use crate::audit::{Audit, AuditCause, KernelRow};
use crate::quote::markup;
use crate::report::html::{counters, grouped, list, page, table};

pub(super) fn render(audit: &Audit) -> String {
    let causes = |is_finding: bool| audit.causes.iter().filter(move |cause| cause.is_finding == is_finding);
    let count_new = |is_finding: bool| causes(is_finding).filter(|cause| !cause.is_known).count() as u64;
    let known = audit.causes.iter().filter(|cause| cause.is_known).count() as u64;
    let counts = [
        (count_new(true), "new findings"),
        (count_new(false), "new suspects"),
        (known, "known"),
        (audit.functions, "kernels and functions"),
        (audit.objects, "code objects"),
    ];

    let processor = |(name, &count): (&String, &u64)| format!("<th>{}<td>{}", markup(name), grouped(count));
    let head = "<th>Name<th>Target<td>SGPRs<td>VGPRs<td>AGPRs<td>Spills to lanes<td>to scratch<td>to AGPRs<td>Reloads\
                <td>In loops<td>Scratch<td>Waves";
    let sections = [
        ("Not read", list("errors", &audit.errors)),
        ("Not fully checked", list("gaps", &audit.doubts())),
        ("Findings", causes(true).map(section).collect()),
        ("Suspects", causes(false).map(section).collect()),
        (
            "What this covers",
            table("processors", "<th>Processor<td>Kernels and functions", audit.processors.iter().map(processor)),
        ),
        ("Kernels", table("kernels", head, audit.kernels.iter().map(row))),
    ];
    page("audit", &counters(&counts), &sections)
}

fn section(cause: &AuditCause) -> String {
    let badge =
        if cause.is_known { "<span class=\"badge\">known</span>" } else { "<span class=\"badge new\">new</span>" };
    let link = cause.report.as_ref().map(|report| format!("<p><a href=\"{0}\">{0}</a></p>", markup(report)));
    let narrative = markup(&cause.narrative());
    format!(
        "<section><h3>{} {badge}</h3>\n<pre>{narrative}</pre>{}</section>\n",
        markup(&cause.signature),
        link.unwrap_or_default()
    )
}

fn row(kernel: &KernelRow) -> String {
    let cells: String = kernel.figures().iter().map(|figure| format!("<td>{figure}")).collect();
    format!(
        "<td class=\"text\"><code>{}</code><td class=\"text\">{}{cells}",
        markup(&kernel.name),
        markup(&kernel.target)
    )
}
