//! The works that methods paragraphs cite.

use maud::{Markup, html};

/// A reference is listed when the paragraph has its first word.
const REFERENCES: &[&str] = &[
    "Barral, O., Eugster, M. J. A., Ruotsalo, T., Spapé, M. M., Kosunen, I., Ravaja, N., Kaski, S., & \
     Jacucci, G. (2015). Exploring peripheral physiology as a predictor of perceived relevance in \
     information retrieval. Proceedings of IUI 2015. https://doi.org/10.1145/2678025.2701389",
    "Boucsein, W., Fowles, D. C., Grimnes, S., Ben-Shakhar, G., Roth, W. T., Dawson, M. E., & Filion, \
     D. L. (2012). Publication recommendations for electrodermal measurements. Psychophysiology, \
     49(8), 1017–1034.",
    "Gashi, S., Di Lascio, E., Stancu, B., Das Swain, V., Mishra, V., Gjoreski, M., & Santini, S. \
     (2020). Detection of artifacts in ambulatory electrodermal activity data. Proceedings of the ACM \
     on Interactive, Mobile, Wearable and Ubiquitous Technologies, 4(2), Article 44.",
    "Gönen, M. (2012). Bayesian efficient multiple kernel learning. Proceedings of the 29th \
     International Conference on Machine Learning.",
    "Greco, A., Valenza, G., Lanata, A., Scilingo, E. P., & Citi, L. (2016). cvxEDA: A convex \
     optimization approach to electrodermal activity processing. IEEE Transactions on Biomedical \
     Engineering, 63(4), 797–804.",
    "Kleckner, I. R., Jones, R. M., Wilder-Smith, O., et al. (2018). Simple, transparent, and flexible \
     automated quality assessment procedures for ambulatory electrodermal activity data. IEEE \
     Transactions on Biomedical Engineering, 65(7).",
    "Posada-Quintero, H. F., Florian, J. P., Orjuela-Cañón, A. D., Aljama-Corrales, T., \
     Charleston-Villalobos, S., & Chon, K. H. (2016). Power spectral density analysis of electrodermal \
     activity for sympathetic function assessment. Annals of Biomedical Engineering, 44(10), 3124–3135.",
    "Taylor, S., Jaques, N., Chen, W., Fedor, S., Sano, A., & Picard, R. (2015). Automatic \
     identification of artifacts in electrodermal activity data. Annual International Conference of \
     the IEEE Engineering in Medicine and Biology Society.",
    "Zhang, Y., Haghdan, M., & Xu, K. S. (2017). Unsupervised motion artifact detection in \
     wrist-measured electrodermal activity data. International Symposium on Wearable Computers.",
];

/// A methods paragraph, beside the references that its `body` cites.
pub fn paragraph(opening: Markup, body: String) -> Markup {
    let cited = |reference: &&&str| reference.split(',').next().is_some_and(|by| body.contains(by));
    html! { .methods {
        p { (opening) (body) }
        ul { @for reference in REFERENCES.iter().filter(cited) { li { (reference) } } }
    } }
}
