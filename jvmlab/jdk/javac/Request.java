import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What to compile. Its fields are five lists, whose items end with NUL: more options for javac, the
 * class path, class files to overlook, a name and a place for each module of the sources, and the
 * module path. Then come a name, a package, a text and a module for each source.
 */
final class Request {
    private static final int LISTS = 5;
    private static final int FIELDS_OF_SOURCE = 4;
    static final Request NOTHING = new Request(Collections.nCopies(LISTS, new byte[0]));

    final List<String> options;
    final List<Path> classPath;
    final List<Path> modulePath;
    final Set<String> overlooked;
    final Map<String, CellModule> modules = new LinkedHashMap<>();
    /** The sources, by the JDK module that has their package; by "" if, as usual, none has. */
    final Map<String, List<Source>> sources = new LinkedHashMap<>();

    Request(List<byte[]> fields) {
        options = items(fields.get(0));
        classPath = paths(fields.get(1));
        modulePath = paths(fields.get(4));
        overlooked = new HashSet<>(items(fields.get(2)));
        List<String> homes = items(fields.get(3));
        for (int item = 0; item < homes.size(); item += 2) {
            modules.put(homes.get(item), new CellModule(homes.get(item), Path.of(homes.get(item + 1))));
        }
        for (int field = LISTS; field < fields.size(); field += FIELDS_OF_SOURCE) {
            CellModule own = modules.get(text(fields.get(field + 3)));
            String patched = own == null ? JdkModule.exporterOf(text(fields.get(field + 1))) : "";
            sources.putIfAbsent(patched, new ArrayList<>());
            int number = (field - LISTS) / FIELDS_OF_SOURCE;
            Source source =
                    new Source(number, text(fields.get(field)), text(fields.get(field + 2)), own);
            sources.get(patched).add(source);
            if (own != null && source.isDeclaration()) {
                own.declaration = source;
            }
        }
    }

    private static List<Path> paths(byte[] field) {
        List<Path> paths = new ArrayList<>();
        for (String entry : items(field)) {
            paths.add(Path.of(entry));
        }
        return paths;
    }

    private static String text(byte[] field) {
        return new String(field, UTF_8);
    }

    private static List<String> items(byte[] field) {
        return field.length == 0 ? List.of() : List.of(text(field).split("\0"));
    }
}
