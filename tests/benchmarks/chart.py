"""A bar chart of speed ratios, as SVG."""

from html import escape

ROW, LEFT, BARS, TOP = 24, 150, 460, 44


def bar_chart(title, ratios):
    """`ratios` maps a name to how many times faster we are. The line marks a ratio of 1."""
    scale, height = BARS / max(ratios.values()), TOP + ROW * len(ratios) + 12
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + BARS + 70}" height="{height}"'
        ' font-family="sans-serif" font-size="13" fill="#dfe3ea">',
        '<rect width="100%" height="100%" rx="8" fill="#181b24"/>',
        f'<text x="16" y="26" font-weight="bold">{escape(title)}</text>',
    ]
    for row, (name, ratio) in enumerate(ratios.items()):
        y, width = TOP + row * ROW, ratio * scale
        parts += [
            f'<text x="{LEFT - 10}" y="{y + 13}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{LEFT}" y="{y}" width="{width:.0f}" height="17" rx="3" fill="#6ee7b7"/>',
            f'<text x="{LEFT + width + 8:.0f}" y="{y + 13}">{ratio:.1f}×</text>',
        ]
    line = f'<rect x="{LEFT + scale:.0f}" y="{TOP}" width="2" height="{ROW * len(ratios) - 7}"'
    return "\n".join([*parts, f'{line} fill="#181b24"/>', "</svg>", ""])
